"""Starting a program, confined or not.

    Program --Sandbox.launch--> Launch --running.start--> Child

`Confined` is bubblewrap, and `Unconfined` its twin that confines nothing.
"""
