"""The HTTP server: the handler's route, the OpenAI routes, and replicas under Ray Serve."""
