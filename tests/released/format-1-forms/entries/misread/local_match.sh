#!/bin/sh
echo "this would start a match" >&2
