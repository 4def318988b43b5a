// A probe for the routes that serve the console.
