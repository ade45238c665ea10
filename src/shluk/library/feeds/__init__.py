"""How articles come and go: subscribing, polling, importing, revising and pruning."""
