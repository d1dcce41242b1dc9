from .optimizers import get_optimizer as get_optimizer
from .optimizers import minimize as minimize
from .optimizers import optimizer_names as optimizer_names
from .search import Optimizer as Optimizer
from .search import Search as Search
