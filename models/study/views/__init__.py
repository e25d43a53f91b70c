"""How a study is shown. These are saved in the file, so every later version must read them."""
