"""Live widgets for the chapters. Each takes any table as `data`."""
