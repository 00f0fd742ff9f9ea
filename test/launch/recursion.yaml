recursion_limit: 3000
