"""What pages and live views do with an open project: add files, label, diagnose and trend."""
