"""Reading the files that people save, in the forms that their editors leave them."""
