"""Tables, World Bank layouts and the bundled data."""
