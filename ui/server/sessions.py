"""What Streamlit keeps for a tab and would never let go of.

It has no public way to do so. If a later version moves these parts, the app goes on without
this, and tests/app/test_memory.py fails.
"""

from contextlib import suppress

from streamlit.runtime.scriptrunner import get_script_run_ctx

GRACE_RUNS = 16  # for which a widget that has gone still counts, as its value may be on its way


class Session:
    """That of the running script. Outside a server there is none, and nothing to do."""

    def __init__(self) -> None:
        self._context = get_script_run_ctx(suppress_warning=True)
        self.id = self._context.session_id if self._context else ""
        self._absences: dict[str, int] = {}  # in runs, by widget id

    def forget_old_widgets(self) -> None:
        """Streamlit drops an old widget's value, but not its options, callback, key or files."""
        if not self._context:
            return
        with suppress(AttributeError):
            state = self._context.session_state._state
            widgets, keys = state._new_widget_state.widget_metadata, state._key_id_mapper
            gone = {id for id in list(widgets) if id not in state}
            kinds = {widget.value_type for id, widget in list(widgets.items()) if id not in gone}
            if "file_uploader_state_value" not in kinds:
                self._context.uploaded_file_mgr.remove_session_files(self.id)
            self._absences = {id: self._absences.get(id, 0) + 1 for id in gone}
            for id in (id for id, runs in self._absences.items() if runs > GRACE_RUNS):
                del widgets[id]
                key = keys.id_key_mapping.pop(id, "")
                if keys.get_id_from_key(key) == id:  # a newer widget may have taken the key
                    del keys._key_id_mapping[key]

    def empty(self) -> None:
        """Closing a session does not always free it.

        Streamlit's loop holds the last that it served, and `tune` freezes the first.
        """
        if not self._context:
            return
        with suppress(AttributeError):
            self._context.fragment_storage.clear()
            state = self._context.session_state._state
            state.clear()
            state._new_widget_state.widget_metadata.clear()
