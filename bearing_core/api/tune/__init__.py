"""The server's side of Tune's live view, reached by HTTP and not by Streamlit's reruns."""
