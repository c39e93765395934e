"""What a monitor asks: is Milaan well, and how much is it doing?"""
