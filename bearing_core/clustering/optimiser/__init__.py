"""The optimiser that FCM, GK, FCMFP and GKFP share. `assets/engine/` repeats it in JavaScript."""
