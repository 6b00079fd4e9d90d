from .painter import serve

serve()
