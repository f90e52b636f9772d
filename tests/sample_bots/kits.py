"""The programs that each kit needs."""

TOOLS = {
    "python": ["python3"],
    "javascript": ["node"],
    "typescript": ["node", "npm"],
    "java": ["javac", "java"],
    "c": ["cc"],
    "cpp": ["c++"],
    "rust": ["rustc"],
    "go": ["go"],
    "csharp": ["dotnet"],
}
