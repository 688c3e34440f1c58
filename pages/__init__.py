"""The app's pages: each reads state, calls the core and shows the result."""
