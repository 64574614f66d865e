def none(state):
    return 0
