"""Walking in company: steering round others, who gives way to whom, and where a group comes to rest."""
