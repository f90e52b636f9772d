"""The positions that people type for `arena ask`, made into whole and legal requests."""
