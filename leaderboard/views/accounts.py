"""A person's own account: their teams and API tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from leaderboard.models import ApiToken
from leaderboard.participants import tokens
from leaderboard.views.forms import Form
from leaderboard.views.responses import SignedInRequest, refusal_on


class TokenForm(Form):
    label = forms.CharField(max_length=80, help_text="Where you will use it, such as “lab cluster”.")


@login_required
@never_cache
def account(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid():
        with refusal_on(form):
            _, secret = tokens.issue_once(request.user, form.cleaned_data["label"])
            form = TokenForm()
    context = {"form": form, "secret": secret, "address": request.build_absolute_uri("/").rstrip("/")}
    return render(request, "account/overview.html", context)


@login_required
@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    if not ApiToken.objects.filter(pk=pk).exists():
        messages.info(request, "That token was revoked already.")
        return redirect("account")
    token = get_object_or_404(request.user.api_tokens, pk=pk)
    tokens.revoke(token)
    messages.success(request, f"The token “{token.label}” no longer works.")
    return redirect("account")
