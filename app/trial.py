from .walking import try_route as try_route
