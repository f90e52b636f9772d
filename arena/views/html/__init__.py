"""The pages, for both the static report and the live site. Links are relative, so that they work
from disk and under any path of a host. Scripts put users' text only in text nodes."""
