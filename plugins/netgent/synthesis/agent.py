class Agent: ...


def open_agent(settings, repository):
    return None
