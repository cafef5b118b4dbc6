"""usage: options.py RECIPE [~VARIANT | VARIANT=VALUE,...]...
Prints the recipe's repository and its least CMake, then its CMake options, a line each."""

import runpy
import sys

from spack.package import DEPENDENCIES, VARIANTS

recipe = runpy.run_path(sys.argv[1])["Burette"]()
for setting in sys.argv[2:]:
    name, _, values = setting.lstrip("~").partition("=")
    assert name in VARIANTS, name
    VARIANTS[name] = set(values.split(",")) if values else False
cmake = next(each for each in DEPENDENCIES if each.startswith("cmake@"))
print(recipe.git, cmake[len("cmake@") : -1], *recipe.cmake_args(), sep="\n")
