<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fcmstudio-project">
    <comment>FCM Studio project</comment>
    <sub-class-of type="application/json"/>
    <icon name="fcmstudio"/>
    <glob pattern="*.fcmproj"/>
  </mime-type>
  <mime-type type="application/x-mental-modeler">
    <comment>Mental Modeler map</comment>
    <sub-class-of type="text/plain"/>
    <icon name="fcmstudio"/>
    <!-- Other programs use this suffix too, and keep it if they are installed. -->
    <glob pattern="*.mmp" weight="40"/>
  </mime-type>
</mime-info>
