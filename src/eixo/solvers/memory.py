from eixo.memory import require_memory

__all__ = ["require_memory"]
