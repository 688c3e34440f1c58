"""Learn: how does all this work?"""

import streamlit as st

from pages.views import current, tasks
from pages.views.lab import panel
from pages.views.text import plain
from pages.views.visitor_link import link_to_page

tasks.go_if_asked()
panel.above_lesson()
student, config = tasks.student_tasks(), current.users().config
# A mistake may quote a condition, so students are not shown it.
if student.folder and (student.session.access.owner or not (config.shared or config.blind)):
    with st.container(key="lesson-mistakes"):
        for mistake in student.mistakes():
            st.error(plain(mistake), icon=":material/error:")
tasks.view("learn", "learn", lessons=student.for_learn(), shared=link_to_page("learn"))
panel.below_lesson()
