"""What each cryptographic operation costs on a station's processor."""

from pqv2x.device.files import built_in_profiles, load_profile, read_profile
from pqv2x.device.profile import DeviceProfile, Timing

__all__ = ["DeviceProfile", "Timing", "built_in_profiles", "load_profile", "read_profile"]
