"""The live view's Python side. Its frames travel by HTTP, beside Streamlit's reruns."""
