"""The bundled plug-ins. Each uses only the public hooks, and shows how to write one."""
