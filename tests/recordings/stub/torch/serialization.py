def save(value, file):
    pass


def load(file):
    pass
