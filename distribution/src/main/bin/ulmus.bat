@echo off
rem Runs Ulmus on the JARs in lib\ and plugins\.
rem
rem   JAVA_HOME        the Java to use, 25 or later; otherwise the one on PATH
rem   ULMUS_JAVA_OPTS  additional JVM flags, such as -Xmx8g
rem
rem No path is expanded outside quotes or in a block, where a parenthesis in it would end the block.
rem Delayed expansion is off, because it would drop the exclamation marks from paths and arguments.
setlocal EnableExtensions DisableDelayedExpansion

rem A variable of this name would hide the real exit status.
set "ERRORLEVEL="
for %%I in ("%~dp0..") do set "ULMUS_HOME=%%~fI"

set "ULMUS_JAVA="
if defined JAVA_HOME goto fromJavaHome
for %%I in (java.exe) do set "ULMUS_JAVA=%%~$PATH:I"
if not defined ULMUS_JAVA goto noJava
goto checkVersion

:fromJavaHome
set "ULMUS_JAVA=%JAVA_HOME:"=%\bin\java.exe"
if not exist "%ULMUS_JAVA%" goto badJavaHome

:checkVersion
rem Reading the release file saves starting Java twice. Its line is like JAVA_VERSION="25.0.2".
for %%I in ("%ULMUS_JAVA%") do set "ULMUS_RELEASE=%%~dpI..\release"
set "ULMUS_MAJOR="
if not exist "%ULMUS_RELEASE%" goto probeJava
for /f "usebackq tokens=1,2 delims==.-" %%J in ("%ULMUS_RELEASE%") do if "%%J"=="JAVA_VERSION" set ULMUS_MAJOR=%%K
if not defined ULMUS_MAJOR goto probeJava
set "ULMUS_MAJOR=%ULMUS_MAJOR:"=%"
if %ULMUS_MAJOR% LSS 25 goto oldJava
goto run

:probeJava
rem Java versions before 25 reject this flag.
"%ULMUS_JAVA%" -XX:-UseCompactObjectHeaders -version >nul 2>&1
if errorlevel 1 goto oldJava

:run
rem The JVM's own messages would go to standard output without the -Xlog flags, and break --json.
"%ULMUS_JAVA%" -cp "%ULMUS_HOME%\lib\*;%ULMUS_HOME%\plugins\*" --add-modules jdk.incubator.vector --enable-native-access=ALL-UNNAMED -Xlog:disable -Xlog:all=warning:stderr "@%ULMUS_HOME%\startup\jvm.options" %ULMUS_JAVA_OPTS% org.ulmus.cli.Main %*
exit /b %ERRORLEVEL%

:noJava
>&2 echo error: Ulmus needs Java 25 or later, and found none. Install it, or set JAVA_HOME.
exit /b 2

:badJavaHome
>&2 echo error: JAVA_HOME is wrong: there is no "%ULMUS_JAVA%". Set it to Java 25 or later, or unset it.
exit /b 2

:oldJava
>&2 echo error: Ulmus needs Java 25 or later, but "%ULMUS_JAVA%" is older. Install a newer one, or set JAVA_HOME to it.
exit /b 2
