"""The Diagnose page, and what other pages borrow: cluster names, saving and opening."""
