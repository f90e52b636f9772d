"""A contest: contestants, their uploads, its phases, and what plays when. No HTTP."""
