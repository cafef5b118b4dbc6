"""A model of as much of Spack's package interface as the recipe uses."""

VARIANTS = {}
DEPENDENCIES = []


def variant(name, default, description, values=None, multi=False):
    VARIANTS[name] = set(default.split(",")) if multi else default
    assert description and (not multi or VARIANTS[name] <= set(values))


def depends_on(spec, when=None, type=None):
    assert when is None or when[1:] in VARIANTS
    DEPENDENCIES.append(spec)


def license(name):
    pass


def version(name, branch):
    pass


def requires(spec):
    pass


class Spec:
    def satisfies(self, condition):
        name, value = condition.split("=")
        return value in VARIANTS[name]


class CMakePackage:
    spec = Spec()

    def define(self, name, value):
        return f"-D{name}={'ON' if value else 'OFF'}"

    def define_from_variant(self, name, variant):
        return self.define(name, VARIANTS[variant])
