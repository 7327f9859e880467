"""Which files hold the order lines, what is joined to them, and which column plays which role."""
