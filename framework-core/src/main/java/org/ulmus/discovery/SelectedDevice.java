package org.ulmus.discovery;

import org.ulmus.compute.Device;

/**
 * An open, shared device, which the caller must not close.
 *
 * @param backend the name of its backend
 * @param performanceHint a performance hint, or an empty string
 */
public record SelectedDevice(String backend, Device device, String performanceHint) {}
