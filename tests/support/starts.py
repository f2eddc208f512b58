from games.models import Round


def start(client, game="marbles", **fields):
    """The round that Django's test client gets for this form."""
    response = client.post("/rounds/", {"game": game, **fields})
    assert response.status_code == 302, response.text
    return Round.objects.get(pk=response["Location"].split("/")[-2])
