"""Teaches numba two things that people write in a learner: `state._replace(x=…)`, and `np.clip` of one number."""

import inspect
from typing import Any

import numpy as np
from numba.core import types as numba_types
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AttributeTemplate, bound_function, signature
from numba.extending import infer_getattr, lower_builtin, overload

types: Any = numba_types  # whose stubs lack its tuples


@overload(np.clip, strict=False)
def _clip(a: Any, a_min: Any, a_max: Any) -> Any:
    if all(isinstance(each, types.Number) for each in (a, a_min, a_max)):
        return lambda a, a_min, a_max: np.minimum(np.maximum(a, a_min), a_max)
    return None


@infer_getattr
class _Replacing(AttributeTemplate):
    key = types.BaseNamedTuple

    @bound_function("namedtuple._replace")
    def resolve__replace(self, old: Any, unnamed: tuple[Any, ...], changes: dict[str, Any]) -> Any:
        """It takes every field as an argument, which is None for those that stay."""
        if unnamed or changes.keys() - old.fields:
            return None
        kinds = [changes.get(name, kind) for name, kind in zip(old.fields, old, strict=True)]
        names = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None) for name in old.fields]
        new = types.BaseTuple.from_types(kinds, old.instance_class)
        given = (changes.get(name, types.none) for name in old.fields)
        return signature(new, *given).replace(pysig=inspect.Signature(names))


@lower_builtin("namedtuple._replace", types.BaseNamedTuple, types.VarArg(types.Any))
def _replace(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    old, *given = arguments
    values = [
        builder.extract_value(old, index) if kind == types.none else value
        for index, (kind, value) in enumerate(zip(called.args[1:], given, strict=True))
    ]
    new = context.make_tuple(builder, called.return_type, values)
    return impl_ret_borrowed(context, builder, called.return_type, new)
