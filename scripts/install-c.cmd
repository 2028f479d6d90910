@echo off
rem Installs clkit.dll with its import library, its header, its CMake package and its property sheet.
rem The optional arguments are the prefix, and the DLL if it is not the release build.
setlocal
set "crate=%~dp0..\crates\clkit-c"
set "prefix=%~1"
if "%prefix%"=="" set "prefix=%CLKIT_PREFIX%"
if "%prefix%"=="" set "prefix=%LOCALAPPDATA%\clkit"
set "target=%CARGO_TARGET_DIR%"
if "%target%"=="" set "target=%~dp0..\target"
set "library=%~2"
if "%library%"=="" set "library=%target%\release\clkit.dll"
if not exist "%library%" echo "%library%" is missing. Run: cargo build --release -p clkit-c 1>&2
if not exist "%library%" exit /b 1

if not exist "%prefix%\bin" mkdir "%prefix%\bin"
if not exist "%prefix%\include" mkdir "%prefix%\include"
if not exist "%prefix%\lib\cmake\clkit" mkdir "%prefix%\lib\cmake\clkit"
copy /y /b "%library%.lib" "%prefix%\lib\clkit.lib" >nul
if not errorlevel 1 copy /y /b "%library%" "%prefix%\bin\clkit.dll" >nul
if not errorlevel 1 copy /y /b "%crate%\package\clkit.props" "%prefix%" >nul
if not errorlevel 1 copy /y /b "%crate%\include\clkit.h" "%prefix%\include" >nul
if not errorlevel 1 copy /y /b "%crate%\package\*.cmake" "%prefix%\lib\cmake\clkit" >nul
if errorlevel 1 echo Cannot write to "%prefix%". Is a program using clkit.dll? 1>&2
if errorlevel 1 exit /b 1
echo Installed clkit in "%prefix%"
