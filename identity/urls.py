from django.urls import path

from identity import views
from identity.models import PAGES

urlpatterns = [
    *(path(f"{page}/", views.page, {"name": page}, name=page) for page in PAGES),
    path("identity/<slug:digest>.css", views.accent, name="accent"),
    path("identity/<slug:digest>/<slug:shape>.png", views.icon, name="icon"),
]
