// The viewer's preferences, in localStorage. It may be unavailable inside another site's frame.

export function loadPreference(name) {
  try {
    return JSON.parse(localStorage.getItem(`player.${name}`));
  } catch {
    return null;
  }
}

export function savePreference(name, value) {
  try {
    localStorage.setItem(`player.${name}`, JSON.stringify(value));
  } catch {
    // The preference still applies until the page is unloaded.
  }
}

// Restore the stored value of `select` and store each change. Call `applyValue` now and after each change.
export function bindPreference(select, applyValue) {
  const storedValue = loadPreference(select.name);
  if ([...select.options].some((option) => option.value === storedValue)) select.value = storedValue;
  applyValue(select.value);
  select.addEventListener("change", () => {
    savePreference(select.name, select.value);
    applyValue(select.value);
  });
}
