def follow_likely_link(action, run, perform):
    return None
