"""From a site's rated recordings to a bundle in use."""
