"""Would the answers have worked on this file's own later orders?"""
