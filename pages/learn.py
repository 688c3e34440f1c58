"""Learn: how does all this work?"""

from pages.parts.learn.lessons import lessons
from pages.parts.live.view import live_view

catalogue = [lesson.for_page() for lesson in lessons().values()]
live_view("learn", None, module="../learn/learn", lessons=catalogue)
