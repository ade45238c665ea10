"""`lsa` (CL-LSA): articles projected on the leading singular vectors of an aligned corpus."""

from functools import partial

from shluk.stories.group.methods.base import Method
from shluk.stories.group.methods.basis import projection_model, top_directions
from shluk.stories.group.methods.term_space import mapped

METHOD = Method(mapped("lsa"), cut=0.42, train=partial(projection_model, "lsa", top_directions))
