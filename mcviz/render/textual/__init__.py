"""The drawings that are mostly text: tables, pseudocode, and the cards built from them."""
