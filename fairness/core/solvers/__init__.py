"""One module for each method of finding a policy, all behind ``solve``; and the frontier."""
