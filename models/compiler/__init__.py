"""How a kernel's plain Python becomes machine code, and is cached."""
