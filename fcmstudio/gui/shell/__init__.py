"""The frame around the workspaces: menus, docks, the start page, opening and saving."""
